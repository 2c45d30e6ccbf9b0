#include "run/run_facts.h"

#include "run/environment.h"

namespace solocron::run {

TextMap placeholderFacts(const Job& job, const Run& run) {
    TextMap facts{{"SOLOCRON_KEY", {}}};
    for (const Fact& fact : factsOf(job, run)) {
        facts.insert(fact.variable, fact.value);
    }
    for (const Parameter& parameter : job.params) {
        facts.insert("SOLOCRON_PARAM_" + parameter.name.toUpper(),
                     parameter.defaultValue.value_or(QString()));
    }
    facts.insert(demandVariables(run));
    return facts;
}

} // namespace solocron::run
