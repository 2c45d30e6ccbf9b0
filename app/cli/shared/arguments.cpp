#include "cli/shared/arguments.h"

#include <QRegularExpression>

#include <algorithm>

namespace solocron::cli {
namespace {

std::string optionNameIn(const std::string& word) {
    return word.substr(0, word.find('='));
}

struct LeadingOption {
    const CLI::Option* option;
    Words words;
};

bool isDropped(const LeadingOption& leading, const CLI::App& command, const Words& later) {
    const std::string name = optionNameIn(leading.words.front());
    const CLI::Option* own = optionNamed(command, name);
    if (own == nullptr) {
        return isShared(*leading.option);
    }
    return own->get_expected_max() <= 1 &&
           std::any_of(later.begin(), std::ranges::find(later, "--"),
                       [&name](const std::string& word) { return optionNameIn(word) == name; });
}

} // namespace

const CLI::App* commandNamed(const CLI::App& parent, const std::string& name) {
    const auto found =
        parent.get_subcommands([&name](const CLI::App* each) { return each->get_name() == name; });
    return found.empty() ? nullptr : found.front();
}

const CLI::Option* optionNamed(const CLI::App& command, const std::string& word) {
    return word.size() > 1 && word.starts_with('-') ? command.get_option_no_throw(optionNameIn(word))
                                                    : nullptr;
}

const CLI::Option* optionOfAnyCommand(const CLI::App& app, const std::string& word) {
    for (const CLI::App* command : app.get_subcommands({})) {
        if (const CLI::Option* option = optionNamed(*command, word)) {
            return option;
        }
    }
    return nullptr;
}

bool isShared(const CLI::Option& option) {
    return option.get_group() == "Connection" || option.get_name() == "--tz";
}

bool takesValue(const CLI::Option& option) {
    return option.get_items_expected_max() > 0;
}

Words withCommandFirst(const CLI::App& app, const Words& words) {
    std::vector<LeadingOption> leading;
    auto word = words.begin();
    while (const CLI::Option* option = word == words.end() ? nullptr : optionOfAnyCommand(app, *word)) {
        const bool valueFollows =
            takesValue(*option) && optionNameIn(*word) == *word && word + 1 != words.end();
        const auto end = word + (valueFollows ? 2 : 1);
        leading.push_back({option, Words(std::exchange(word, end), end)});
    }
    if (word == words.end() || word->starts_with('-')) {
        return words;
    }
    Words ordered{*word};
    const Words later(word + 1, words.end());
    const CLI::App* command = commandNamed(app, *word);
    for (auto each = leading.begin(); command != nullptr && each != leading.end(); ++each) {
        const bool isRepeated =
            each->option->get_expected_max() <= 1 &&
            std::ranges::count(each, leading.end(), each->option, &LeadingOption::option) > 1;
        if (!isRepeated && !isDropped(*each, *command, later)) {
            std::ranges::copy(each->words, std::back_inserter(ordered));
        }
    }
    std::ranges::copy(later, std::back_inserter(ordered));
    return ordered;
}

QString harmless(const std::string& word) {
    static const QRegularExpression userPart("://.*@");
    return QString::fromStdString(word).replace(userPart, "://***@").section('=', 0, 0);
}

} // namespace solocron::cli
