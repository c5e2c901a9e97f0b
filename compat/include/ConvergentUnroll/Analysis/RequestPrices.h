#include "ConvergentUnroll/Model/LaneAddresses.h"
#include "ConvergentUnroll/Model/RequestPrices.h"
