#include "ConvergentUnroll/Model/LaneAddresses.h"
#include "ConvergentUnroll/Model/WarpValues.h"
