#include <stdlib.h>
#define KNOB(name, v) (getenv(name) ? atof(getenv(name)) : (v))
