#include "ConvergentUnroll/Compat/Writes.h"
