#ifndef BS_BASE_VERSION_H
#define BS_BASE_VERSION_H

#define BS_VERSION "0.1.0"

#endif
