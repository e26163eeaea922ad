/* Scopes: owners of mappings, memory, handles and the client's objects. */
#ifndef ACC_SCOPE_H
#define ACC_SCOPE_H

/* Releases the scopes that the client left, the latest first, and reports them. */
void scopes_abandon_all(void);

#endif
