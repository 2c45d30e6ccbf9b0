#include "cli/help/completion.h"

#include "cli/help/completion_values.h"
#include "cli/shared/arguments.h"
#include "cli/shared/options.h"
#include "cli/shared/print.h"

#include <QDir>
#include <QRegularExpression>

namespace solocron::cli {
namespace {

/// One piece of a word as the shell would pass it on. Nothing is run, and only exported variables are known.
QString unquoted(const QString& piece) {
    static const QRegularExpression variable(R"(\$\{?(\w+)\}?)");
    if (piece.startsWith('\\')) {
        return piece.mid(1);
    }
    const bool isQuoted = piece.startsWith('\'') || piece.startsWith('"');
    const bool isClosed = isQuoted && piece.size() > 1 && piece.back() == piece.front();
    QString text = piece.mid(isQuoted ? 1 : 0).chopped(isClosed ? 1 : 0);
    if (piece.startsWith('\'')) {
        return text;
    }
    QString expanded;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : variable.globalMatch(text)) {
        expanded += text.mid(done, match.capturedStart() - done) +
                    qEnvironmentVariable(qPrintable(match.captured(1)));
        done = match.capturedEnd();
    }
    return expanded + text.mid(done);
}

/// The last word is the one being typed, which may be empty.
Words shellWords(const QString& line) {
    static const QRegularExpression pieces(R"(\s+|\\.?|'[^']*'?|"[^"]*"?|[^\s\\'"]+)");
    Words words(1);
    for (const QRegularExpressionMatch& match : pieces.globalMatch(line)) {
        const QString piece = match.captured();
        if (piece.front().isSpace()) {
            words.resize(words.size() + (match.capturedStart() > 0 ? 1 : 0));
        } else {
            const bool isHome = words.back().empty() && piece.startsWith("~/");
            words.back() +=
                (isHome ? QDir::homePath() + unquoted(piece.mid(1)) : unquoted(piece)).toStdString();
        }
    }
    return words;
}

/// Follows the words before the last as the parser would.
class TypedLine {
public:
    TypedLine(const CLI::App& app, const Words& words) : app_(app), command_(&app) {
        std::ranges::for_each(words, std::bind_front(&TypedLine::take, this));
    }

    /// Nothing where a file's name fits.
    std::optional<QStringList> candidatesFor(const QString& word) const {
        if (isPastOptions_) {
            return {};
        }
        if (awaited_ != nullptr) {
            return valuesAfter({}, *awaited_, word);
        }
        if (const CLI::Option* option = find(word.toStdString()); option != nullptr && word.contains('=')) {
            return valuesAfter(word.section('=', 0, 0) + '=', *option, word.section('=', 1));
        }
        if (word.startsWith('-')) {
            return optionNames();
        }
        if (const CLI::Option* argument = nextArgument()) {
            return valuesAfter({}, *argument, word);
        }
        return commandNames(*command_);
    }

private:
    const CLI::Option* find(const std::string& word) const {
        return command_ == &app_ ? optionOfAnyCommand(app_, word) : optionNamed(*command_, word);
    }

    void take(const std::string& word) {
        const CLI::Option* option = find(word);
        const size_t equals = word.find('=');
        if (awaited_ != nullptr) {
            note(*std::exchange(awaited_, nullptr), word);
        } else if (word == "--") {
            isPastOptions_ = true;
        } else if (option != nullptr && equals != std::string::npos) {
            note(*option, word.substr(equals + 1));
        } else if (word.starts_with('-')) {
            awaited_ = option != nullptr && takesValue(*option) ? option : nullptr;
            several_ = nullptr;
        } else if (const CLI::App* inner = commandNamed(*command_, word)) {
            command_ = inner;
        } else if (const CLI::Option* argument = nextArgument()) {
            note(*argument, word);
        }
    }

    void note(const CLI::Option& option, const std::string& value) {
        given_[QString::fromStdString(option.get_name())] = QString::fromStdString(value);
        several_ = option.get_allow_extra_args() ? &option : nullptr;
    }

    const CLI::Option* nextArgument() const {
        const auto open = command_->get_options([this](const CLI::Option* option) {
            return option->get_positional() && (option->get_allow_extra_args() ||
                                                !given_.contains(QString::fromStdString(option->get_name())));
        });
        return several_ != nullptr ? several_ : open.empty() ? nullptr : open.front();
    }

    QStringList optionNames() const {
        auto options =
            command_->get_options([](const CLI::Option* option) { return option->nonpositional(); });
        if (command_ == &app_) {
            for (const CLI::App* command : app_.get_subcommands({})) {
                std::ranges::copy_if(command->get_options(), std::back_inserter(options),
                                     [](const CLI::Option* option) { return isShared(*option); });
            }
        }
        QStringList names;
        for (const CLI::Option* option : options) {
            names += QString::fromStdString(option->get_name());
        }
        return names;
    }

    std::optional<QStringList> valuesAfter(const QString& start, const CLI::Option& option,
                                           const QString& typed) const {
        std::optional<QStringList> values = valuesOf({app_, *command_, option, given_}, typed);
        if (values) {
            std::ranges::for_each(*values, [&start](QString& value) { value.prepend(start); });
        }
        return values;
    }

    const CLI::App& app_;
    const CLI::App* command_;
    /// The option whose value is the next word.
    const CLI::Option* awaited_ = nullptr;
    /// The option that has had a value, and takes more.
    const CLI::Option* several_ = nullptr;
    bool isPastOptions_ = false;
    QHash<QString, QString> given_;
};

} // namespace

void printCompletions(const CLI::App& app, const QString& line, const QString& lastPiece) {
    const Words words = shellWords(line);
    if (words.size() < 2) {
        return;
    }
    const QString word = QString::fromStdString(words.back());
    const TypedLine typed(app, Words(words.begin() + 1, words.end() - 1));
    std::optional<QStringList> candidates = typed.candidatesFor(word);
    if (!candidates) {
        throw Exit{1};
    }
    candidates->removeDuplicates();
    const qsizetype kept = word.size() - QString::fromStdString(shellWords(lastPiece).back()).size();
    for (const QString& candidate : std::as_const(*candidates)) {
        if (candidate.startsWith(word) && !candidate.isEmpty()) {
            printLine(candidate.mid(std::max<qsizetype>(kept, 0)));
        }
    }
}

} // namespace solocron::cli
