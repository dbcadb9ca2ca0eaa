#ifndef BS_BASE_VERSION_H
#define BS_BASE_VERSION_H

#define BS_VERSION "0.2.0"

#endif
