/* Events, over those of the plugin, and a stream's wait for one. */
#ifndef ACC_EVENT_H
#define ACC_EVENT_H

void event_delete(void *event);

#endif
