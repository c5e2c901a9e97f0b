#include "ConvergentUnroll/Model/AccessTally.h"
#include "ConvergentUnroll/Model/LaneAddresses.h"
