#pragma once

namespace histolens {

/// Settings for the whole process. Call it first.
void prepareProcess();

/// Seconds since an arbitrary moment, for measuring how long something took.
double steadySeconds();

} // namespace histolens
