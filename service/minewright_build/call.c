/* The call from Python into a kernel: check each argument, put it in a slot, and run without the GIL.
 *
 * This uses Python's stable ABI, so one library serves every version. It declares the little that it needs, as many
 * machines lack Python's headers. `engine/kernels/native.py` is the other side.
 */

typedef long long Word;
typedef struct { Word references; void *type; } Object;
typedef struct { const char *name; void *function; int flags; const char *doc; } Method;
typedef struct {
    Object head; void *init; Word index; Object *copy;
    const char *name, *doc; Word size; Method *methods; void *slots, *traverse, *clear, *free;
} Module;
/* The start of a NumPy array. Every compiled extension has these offsets built in, so NumPy cannot move them. */
typedef struct { Object head; void *data; int dimensions; Word *shape, *strides; Object *base, *dtype; int flags; } Array;

enum { VARARGS = 1, FASTCALL = 0x80, EQUAL = 2 };
enum { CONTIGUOUS = 1, ALIGNED = 0x100, WRITABLE = 0x400 };
enum { MOST_ARGUMENTS = 24, MOST_SLOTS = 128 };

#ifdef _WIN32
#define PYTHON extern __declspec(dllimport)
#define EXPORT __declspec(dllexport)
int _fltused; /* any code that uses floats refers to it */
int DllMainCRTStartup(void *library, unsigned reason, void *reserved) { return 1; }
#else
#define PYTHON extern
#define EXPORT
#endif

PYTHON Object _Py_NoneStruct;
PYTHON Object *PyExc_IndexError;
PYTHON Object *PyExc_TypeError;
PYTHON int PyArg_ParseTuple(Object *, const char *, ...);
PYTHON Object *PyBool_FromLong(long);
PYTHON int PyBytes_AsStringAndSize(Object *, char **, Word *);
PYTHON Object *PyCFunction_NewEx(Method *, Object *, Object *);
PYTHON void *PyCapsule_GetPointer(Object *, const char *);
PYTHON Object *PyCapsule_New(void *, const char *, void *);
PYTHON Object *PyErr_Format(Object *, const char *, ...);
PYTHON Object *PyErr_Occurred(void);
PYTHON void PyEval_RestoreThread(void *);
PYTHON void *PyEval_SaveThread(void);
PYTHON double PyFloat_AsDouble(Object *);
PYTHON Object *PyFloat_FromDouble(double);
PYTHON Word PyLong_AsLongLong(Object *);
PYTHON Object *PyLong_FromLongLong(Word);
PYTHON Object *PyModuleDef_Init(Module *);
PYTHON int PyObject_IsTrue(Object *);
PYTHON int PyObject_RichCompareBool(Object *, Object *, int);
PYTHON Object *PyTuple_GetItem(Object *, Word);
PYTHON Object *PyTuple_New(Word);
PYTHON int PyTuple_SetItem(Object *, Word, Object *);
PYTHON Word PyTuple_Size(Object *);
PYTHON int PyUnicode_CompareWithASCIIString(Object *, const char *);
PYTHON void Py_DecRef(Object *);
PYTHON void Py_IncRef(Object *);

typedef union { Word integer; double real; void *address; char *text; } Slot;

/* One form of an entry. `parameters` and `result` have a letter for each value, as in signatures.py. */
typedef struct Form {
    const char *name;
    const char *(*run)(Slot *);
    const char *parameters, *result;
    Word count;
    void *array_type;
    Object *dtypes[MOST_ARGUMENTS];
    struct Form *other; /* to try if the first argument is a record of another kind */
    Method method;
} Form;

#define ENTRY(name) const char *name(Slot *);
#include "entries.h"
#undef ENTRY
#define ENTRY(name) {#name, name},
static Form forms[] = {
#include "entries.h"
    {0},
};

typedef struct { const char *letter; Slot *slot; } Cursor;

static int has_dtype(Form *form, Word index, Object *value) {
    Object *wanted = form->dtypes[index];
    if (value->type != form->array_type) return 0;
    return ((Array *)value)->dtype == wanted || PyObject_RichCompareBool(((Array *)value)->dtype, wanted, EQUAL) == 1;
}

static int take_array(Form *form, Word index, Object *value, char letter, Cursor *at) {
    Array *array = (Array *)value;
    int dimensions = letter == 'm' || letter == 'M' ? 2 : 1;
    int flags = CONTIGUOUS | ALIGNED | (letter == 'V' || letter == 'M' ? 0 : WRITABLE);
    if (!has_dtype(form, index, value) || array->dimensions != dimensions || (array->flags & flags) != flags) return 0;
    if (letter == 'r' && array->shape[0] != 1) return 0;
    at->slot++->address = array->data;
    for (int axis = 0; axis < dimensions; axis++) at->slot++->integer = array->shape[axis];
    return 1;
}

/* Returns 0 if the value is not what the letter asks for. */
static int take(Form *form, Word index, Object *value, Cursor *at) {
    char letter = *at->letter++;
    switch (letter) {
    case 'i': return (at->slot++->integer = PyLong_AsLongLong(value)) != -1 || !PyErr_Occurred();
    case 'f': return (at->slot++->real = PyFloat_AsDouble(value)) != -1 || !PyErr_Occurred();
    case '?': return (at->slot++->integer = PyObject_IsTrue(value)) != -1;
    case 's': at->slot += 2; return PyBytes_AsStringAndSize(value, &at->slot[-2].text, &at->slot[-1].integer) == 0;
    case '1' ... '9':
        if (PyTuple_Size(value) != letter - '0') return 0;
        for (int item = 0; item < letter - '0'; item++)
            if (!take(form, index, PyTuple_GetItem(value, item), at)) return 0;
        return 1;
    default: return take_array(form, index, value, letter, at);
    }
}

static Object *give(Cursor *at) {
    char letter = *at->letter++;
    switch (letter) {
    case 'i': return PyLong_FromLongLong(at->slot++->integer);
    case 'f': return PyFloat_FromDouble(at->slot++->real);
    case '?': return PyBool_FromLong(at->slot++->integer != 0);
    case 'n': Py_IncRef(&_Py_NoneStruct); return &_Py_NoneStruct;
    }
    Object *tuple = PyTuple_New(letter - '0');
    for (int index = 0; tuple && index < letter - '0'; index++) {
        Object *item = give(at);
        if (!item) return Py_DecRef(tuple), (Object *)0;
        PyTuple_SetItem(tuple, index, item);
    }
    return tuple;
}

static Object *call(Object *capsule, Object **arguments, Word count) {
    Form *form = PyCapsule_GetPointer(capsule, 0);
    const char *name = form->method.name;
    if (count != form->count) return PyErr_Format(PyExc_TypeError, "%s takes %lld arguments.", name, form->count);
    if (form->other && arguments[0]->type == form->array_type && ((Array *)arguments[0])->dtype == form->other->dtypes[0])
        form = form->other;

    Slot slots[MOST_SLOTS];
    Cursor at = {form->parameters, slots};
    for (Word index = 0; index < count; index++)
        if (!take(form, index, arguments[index], &at))
            return PyErr_Format(PyExc_TypeError, "Argument %lld of %s is not as its kernel declares it.", index + 1, name);

    void *thread = PyEval_SaveThread();
    const char *failure = form->run(slots);
    PyEval_RestoreThread(thread);
    if (failure) return PyErr_Format(PyExc_IndexError, "The kernel %s failed: %s.", name, failure);
    at.letter = form->result;
    return give(&at);
}

static Form *find(Object *name) {
    for (Form *form = forms; form->name; form++)
        if (PyUnicode_CompareWithASCIIString(name, form->name) == 0) return form;
    return 0;
}

/* bind(entry's name, form's name, other form's name or "", parameters, result, a dtype for each parameter, ndarray) */
static Object *bind(Object *module, Object *arguments) {
    Object *name, *other, *dtypes, *array_type;
    const char *entry, *parameters, *result;
    if (!PyArg_ParseTuple(arguments, "sUUssOO", &entry, &name, &other, &parameters, &result, &dtypes, &array_type)) return 0;
    Form *form = find(name);
    Word count = PyTuple_Size(dtypes);
    if (!form || count < 1 || count > MOST_ARGUMENTS) return PyErr_Format(PyExc_TypeError, "The library cannot call %U.", name);

    Py_IncRef(arguments); /* the form points into them for good */
    form->parameters = parameters, form->result = result, form->count = count;
    form->array_type = array_type, form->other = find(other);
    for (Word index = 0; index < count; index++) form->dtypes[index] = PyTuple_GetItem(dtypes, index);
    form->method = (Method){entry, call, FASTCALL, 0};
    Object *capsule = PyCapsule_New(form, 0, 0);
    Object *function = capsule ? PyCFunction_NewEx(&form->method, capsule, 0) : 0;
    Py_DecRef(capsule);
    return function;
}

static Method methods[] = {{"bind", bind, VARARGS, 0}, {0}};
static Module module = {.head = {1, 0}, .name = "kernels", .methods = methods};

EXPORT Object *PyInit_kernels(void) { return PyModuleDef_Init(&module); }
