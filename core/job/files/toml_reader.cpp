#include "job/files/toml_reader.h"

#include "job/files/text_file.h"

#include <QJsonArray>
#include <QJsonObject>

#include <sstream>

namespace solocron {
namespace {

/// Refuses what toml++ 3.3 cannot be given safely. It recurses without limit on dotted keys, and has
/// undefined behaviour on some characters outside strings and on a table header without a name.
class TomlScreen {
public:
    TomlScreen(std::string_view text, const QString& fileName) : text_(text), fileName_(fileName) {}

    void check() {
        while (at_ < text_.size()) {
            const char character = text_[at_];
            if (character == '#') {
                at_ = text_.find('\n', at_);
            } else if (character == '"' || character == '\'') {
                skipString(character);
            } else {
                checkBare(character);
                ++at_;
            }
        }
    }

private:
    void skipString(char quote) {
        const std::string end(text_.substr(at_, 3) == std::string(3, quote) ? 3 : 1, quote);
        for (at_ += end.size(); at_ < text_.size() && !text_.substr(at_).starts_with(end); ++at_) {
            if (text_[at_] == '\n' && end.size() == 1) {
                refuse("the closing quote is missing");
            }
            at_ += text_[at_] == '\\' && quote == '"' ? 1 : 0;
        }
        // A string of several lines may end in quotes of its own.
        at_ = end.size() == 1 ? at_ + 1 : text_.find_first_not_of(quote, at_);
    }

    void checkBare(char character) {
        constexpr int deepest = 16;
        if (text_.substr(at_).starts_with("\u00a0")) {
            refuse("this line has a no-break space; use a plain one");
        }
        if (uchar(character) >= 0x80) {
            refuse("letters and signs beyond ASCII need straight quotes around them, as in [jobs.\"größe\"]");
        }
        if (character == '[' && depth_ == 0 && !inValue_) {
            checkHeader();
        }
        depth_ += int(character == '[' || character == '{') - int(character == ']' || character == '}');
        dots_ = character == '\n' || character == ',' || character == '=' ? 0 : dots_ + int(character == '.');
        inValue_ = character == '=' || (inValue_ && (character != '\n' || depth_ > 0));
        if (depth_ > deepest || dots_ > deepest) {
            refuse(QString("keys or values are nested more than %1 deep").arg(deepest));
        }
    }

    void checkHeader() const {
        const size_t name = text_.find_first_not_of(" \t", at_ + (text_.substr(at_, 2) == "[[" ? 2 : 1));
        const uchar first = name < text_.size() ? text_[name] : ']';
        if (first < 0x80 && !QChar::isLetterOrNumber(first) &&
            !QLatin1String("_-\"'").contains(QChar(first))) {
            refuse("a table's name is missing; write it like [jobs.backup]");
        }
    }

    [[noreturn]] void refuse(const QString& reason) const {
        throw InputError(atLine(fileName_, std::ranges::count(text_.substr(0, at_), '\n') + 1, reason));
    }

    std::string_view text_;
    const QString& fileName_;
    size_t at_ = 0;
    int depth_ = 0;
    int dots_ = 0;
    bool inValue_ = false;
};

QString fromToml(std::string_view text) {
    return QString::fromUtf8(text.data(), qsizetype(text.size()));
}

QString tomlHint(const QString& complaint) {
    if (complaint.contains("escape sequence")) {
        return "; double the backslash, or use single quotes";
    }
    if (complaint.contains("inline table:")) {
        return "; a { } table goes on one line, with commas only between its keys";
    }
    const bool hasOtherCause = complaint.contains("string:") || complaint.contains("redefine") ||
                               complaint.contains("table header:");
    return hasOtherCause ? "" : "; write key = value, with text in quotes, as in timeout = \"9s\"";
}

QString explain(const toml::parse_error& error) {
    const QString complaint = fromToml(error.description()).replace("Error while parsing", "bad TOML");
    return complaint.left(300) + tomlHint(complaint);
}

} // namespace

toml::table parseToml(const QString& text, const QString& fileName) {
    const QByteArray bytes = withPlainLineEnds(text).toUtf8();
    const std::string_view view(bytes.constData(), size_t(bytes.size()));
    TomlScreen(view, fileName).check();
    try {
        return toml::parse(view);
    } catch (const toml::parse_error& error) {
        throw InputError(atLine(fileName, error.source().begin.line, explain(error)));
    }
}

QJsonValue tomlToJson(const toml::node& node) {
    return node.visit([](const auto& value) -> QJsonValue {
        using Type = decltype(value);
        if constexpr (toml::is_table<Type>) {
            QJsonObject object;
            for (const auto& [key, member] : value) {
                object.insert(fromToml(key.str()), tomlToJson(member));
            }
            return object;
        } else if constexpr (toml::is_array<Type>) {
            QJsonArray array;
            for (const toml::node& member : value) {
                array.append(tomlToJson(member));
            }
            return array;
        } else if constexpr (toml::is_string<Type>) {
            return fromToml(*value);
        } else if constexpr (toml::is_integer<Type>) {
            return qint64(*value);
        } else if constexpr (toml::is_floating_point<Type> || toml::is_boolean<Type>) {
            return *value;
        } else {
            return fromToml((std::ostringstream() << *value).str());
        }
    });
}

qint64 lineOfKey(const toml::table& table, const QStringList& path) {
    const auto entry = path.isEmpty() ? table.end() : table.find(path.first().toStdString());
    if (entry == table.end()) {
        return 0;
    }
    const toml::table* within = entry->second.as_table();
    const qint64 deeper = within ? lineOfKey(*within, path.mid(1)) : 0;
    return deeper > 0 ? deeper : entry->first.source().begin.line;
}

} // namespace solocron
