#include "cli/looking/job_filter_options.h"

#include "base/error.h"

namespace solocron::cli {
namespace {

QString healthChoices() {
    QStringList names;
    for (const char* name : healthNames) {
        names += name;
    }
    return names.join(", ");
}

/// From a list with commas.
QList<Health> healthsTyped(const QString& list) {
    QList<Health> healths;
    for (const QString& word : list.split(',')) {
        const std::optional<Health> health = healthNamed(word.trimmed());
        if (!health) {
            throw InputError(
                QString("--health: expected one of %1, not \"%2\"").arg(healthChoices(), word.left(80)));
        }
        healths += *health;
    }
    return healths;
}

} // namespace

void JobFilterOptions::addTo(CLI::App& command) {
    addText(command, "GLOB", glob_, "Only the jobs with such a name, as 'report-*'")
        ->each([](const std::string& glob) { client::JobFilter(QString::fromStdString(glob), {}); });
    addTexts(command, "--tag", tags_, "Only the jobs with this tag, and any others given")
        ->allow_extra_args(false)
        ->type_name("TAG");
    addTexts(command, "--health", healths_, qPrintable("Any of " + healthChoices()))
        ->allow_extra_args(false)
        ->type_name("HEALTH")
        ->each([](const std::string& list) { healthsTyped(QString::fromStdString(list)); });
}

client::JobFilter JobFilterOptions::filter() const {
    return {glob_, tags_, healths_.isEmpty() ? QList<Health>() : healthsTyped(healths_.join(','))};
}

} // namespace solocron::cli
