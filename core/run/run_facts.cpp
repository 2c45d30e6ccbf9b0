#include "run/run_facts.h"

#include "run/environment.h"

namespace solocron::run {

TextMap placeholderFacts(const Job& job, const Run& run) {
    TextMap facts;
    for (const Fact& fact : factsOf(job, run)) {
        facts.insert(fact.variable, fact.value);
    }
    for (const Parameter& parameter : job.params) {
        facts.insert("SOLOCRON_PARAM_" + parameter.name.toUpper(),
                     parameter.defaultValue.value_or(QString()));
    }
    for (const auto& [name, value] : run.params.asKeyValueRange()) {
        facts.insert("SOLOCRON_PARAM_" + name.toUpper(), value);
    }
    return facts;
}

} // namespace solocron::run
