#pragma once

#include "job/demand.h"
#include "job/keys/key_columns.h"

namespace solocron {

inline constexpr int mostParameters = 32;
/// In bytes of UTF-8: one value, all of a run's values together, and a run's key.
inline constexpr int longestParameterValue = 4096;
inline constexpr int longestParameterValues = 8192;
inline constexpr int longestRunKey = 256;

/// Reads the job key `params`. Throws KeyError.
void readParameters(const Setting& table, Draft& draft);

/// Throws KeyError if the job would fire by itself with no value for a parameter.
void checkForRequiredParameters(const Job& job, bool hasSchedule);

/// The values under the names as the job spells them. Throws FieldError for a name that the job does not
/// declare, a value that it does not allow, or a missing one that has no default.
TextMap checkedParameters(const Job& job, const TextMap& given);

/// The values, and the defaults of the parameters that have none.
TextMap withDefaultValues(const Job& job, TextMap values);

/// Throws FieldError unless this can be a run's key.
void checkRunKey(const QString& key);

/// The demand with its parameters as checkedParameters() gives them. Throws FieldError.
Demand checkedDemand(const Job& job, Demand demand);

} // namespace solocron
