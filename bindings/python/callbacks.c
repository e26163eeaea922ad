/* The functions by which foreign code calls into the Python package. A callback of ctypes cannot
 * serve: it loses the exception that is in flight or that Ctrl-C raises, and it crashes once the
 * interpreter is gone. */
#include "c_acc.h"

/* These are of Python's stable ABI, so one build serves every version, and needs no headers. */
typedef struct python_object PyObject;
int Py_IsInitialized(void);
int PyGILState_Ensure(void);
void PyGILState_Release(int state);
void Py_IncRef(PyObject *object);
void Py_DecRef(PyObject *object);
PyObject *PyObject_CallFunction(PyObject *function, const char *format, ...);
void PyErr_Fetch(PyObject **type, PyObject **value, PyObject **traceback);
void PyErr_Restore(PyObject *type, PyObject *value, PyObject *traceback);
PyObject *PyCapsule_New(void *pointer, const char *name, void (*destroy)(PyObject *capsule));
int PyCapsule_IsValid(PyObject *capsule, const char *name);
void *PyCapsule_GetContext(PyObject *capsule);
int PyCapsule_SetContext(PyObject *capsule, void *context);

/* Iterations */

struct c_bsm_iteration;

typedef struct c_acc_python_listener {
  PyObject *function; /* it takes the address of a c_bsm_iteration */
  PyObject *exception_type, *exception, *traceback;
} c_acc_python_listener;

/* A c_bsm_iteration_function for a listener. An exception is kept, and stops the iteration. */
C_ACC_API int c_acc_python_on_iteration(const struct c_bsm_iteration *iteration, void *context) {
  c_acc_python_listener *listener = context;
  if (!Py_IsInitialized()) return 1;
  const int state = PyGILState_Ensure();
  PyObject *result =
      PyObject_CallFunction(listener->function, "K", (unsigned long long)(uintptr_t)iteration);
  if (!result) PyErr_Fetch(&listener->exception_type, &listener->exception, &listener->traceback);
  Py_DecRef(result);
  PyGILState_Release(state);
  return !result;
}

/* Raises the exception that the listener has kept, if any. Call it once, with the GIL. */
C_ACC_API void c_acc_python_raise(const c_acc_python_listener *listener) {
  PyErr_Restore(listener->exception_type, listener->exception, listener->traceback);
}

/* DLPack. The address of the Python object that owns a managed tensor is stored just before the
 * tensor, so one deleter serves both versions of that struct. */

C_ACC_API void c_acc_python_delete_tensor(void *tensor) {
  if (!Py_IsInitialized()) return; /* the process is ending, and that frees the memory */
  const int state = PyGILState_Ensure();
  Py_DecRef(((PyObject **)tensor)[-1]);
  PyGILState_Release(state);
}

static const char *const capsule_names[] = {"dltensor", "dltensor_versioned"};

/* A consumer that takes the tensor over renames the capsule. */
static void destroy_capsule(PyObject *capsule) {
  if (PyCapsule_IsValid(capsule, capsule_names[0]) || PyCapsule_IsValid(capsule, capsule_names[1]))
    Py_DecRef(PyCapsule_GetContext(capsule));
}

/* Wraps a managed tensor, which keeps its owner alive from now on. Call it with the GIL. */
C_ACC_API PyObject *c_acc_python_capsule(void *tensor, int is_versioned) {
  PyObject *owner = ((PyObject **)tensor)[-1];
  PyObject *capsule = PyCapsule_New(tensor, capsule_names[is_versioned != 0], destroy_capsule);
  if (!capsule) return NULL;
  Py_IncRef(owner);
  PyCapsule_SetContext(capsule, owner);
  return capsule;
}
