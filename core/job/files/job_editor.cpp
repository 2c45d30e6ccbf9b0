#include "job/files/job_editor.h"

#include "job/files/job_writer.h"
#include "job/files/text_file.h"
#include "job/files/toml_reader.h"
#include "job/files/toml_statements.h"

#include <QRegularExpression>

namespace solocron {
namespace {

QJsonValue wholeFile(const QString& text, const QString& fileName) {
    return tomlToJson(parseToml(text, fileName));
}

QJsonValue valueAlong(QJsonValue value, const QStringList& path) {
    for (const QString& key : path) {
        value = value.toObject().value(key);
    }
    return value;
}

/// An undefined value removes the key.
QJsonValue withValueAlong(const QJsonValue& table, const QStringList& path, const QJsonValue& value) {
    if (path.isEmpty()) {
        return value;
    }
    QJsonObject changed = table.toObject();
    changed.insert(path.first(), withValueAlong(changed.value(path.first()), path.mid(1), value));
    return changed;
}

QString dottedKey(QStringList path) {
    std::ranges::transform(path, path.begin(), tomlKey);
    return path.join('.');
}

/// Brings a TOML text to the wanted values, a statement at a time.
class TomlEditor {
public:
    TomlEditor(QString text, QJsonValue wanted)
        : text_(std::move(text)), wanted_(std::move(wanted)),
          lineEnd_(text_.contains("\r\n") ? "\r\n" : "\n") {
        if (!text_.isEmpty() && !text_.endsWith('\n')) {
            text_ += lineEnd_;
        }
    }

    const QString& text() const { return text_; }

    void update(const QStringList& path, const QJsonValue& present) {
        const QJsonValue wanted = valueAlong(wanted_, path);
        if (present == wanted) {
            return;
        }
        const std::vector<TomlStatement> statements = tomlStatements(text_);
        const auto holder = std::ranges::find_if(statements, [&](const TomlStatement& statement) {
            return !statement.isHeader && path.mid(0, statement.path.size()) == statement.path;
        });
        if (holder != statements.end() && !valueAlong(wanted_, holder->path).isUndefined()) {
            rewrite(*holder);
        } else if (present.isObject() && !wanted.toObject().isEmpty()) {
            updateMembers(path, present.toObject(), wanted.toObject());
        } else {
            remove(statements, path);
            if (!wanted.isUndefined()) {
                add(path);
            }
        }
    }

private:
    static constexpr qsizetype jobDepth = 2;

    /// New keys come first, while the old ones still show where the table is written.
    void updateMembers(const QStringList& path, const QJsonObject& present, const QJsonObject& wanted) {
        for (const QString& key : wanted.keys()) {
            update(path + QStringList{key}, present.value(key));
        }
        for (const QString& key : present.keys()) {
            if (!wanted.contains(key)) {
                update(path + QStringList{key}, present.value(key));
            }
        }
    }

    QString indentOf(const TomlStatement& statement) const {
        static const QRegularExpression blanks(R"(\A[ \t]*)");
        return blanks.match(text_.mid(statement.start, 100)).captured();
    }

    QString commentLines(const TomlStatement& statement, const QStringList& comments) const {
        QString lines;
        for (const QString& comment : comments) {
            lines += comment.isEmpty() ? QString() : indentOf(statement) + comment + lineEnd_;
        }
        return lines;
    }

    /// A script stays a script, line by line.
    QString valueText(const QJsonValue& value) const {
        static const QRegularExpression unfit(R"('''|[^\P{Cc}\n\t])");
        const QString text = value.toString();
        return text.contains('\n') && !text.contains(unfit) && !text.endsWith('\'')
                   ? QString("'''\n" + text + "'''").replace('\n', lineEnd_)
                   : tomlValue(value);
    }

    void rewrite(const TomlStatement& statement) {
        text_.replace(statement.valueStart, statement.valueEnd - statement.valueStart,
                      valueText(valueAlong(wanted_, statement.path)));
        text_.insert(statement.start, commentLines(statement, statement.innerComments));
    }

    /// A whole job takes its comments with it, and one blank line before it.
    void remove(const std::vector<TomlStatement>& statements, const QStringList& path) {
        const bool isJob = path.size() == jobDepth;
        for (qsizetype index = std::ssize(statements) - 1; index >= 0; --index) {
            const TomlStatement& statement = statements[index];
            if (!statement.isWithin(path)) {
                continue;
            }
            const bool followsOwn = index > 0 && statements[index - 1].isWithin(path);
            qsizetype start = isJob && followsOwn ? statements[index - 1].end : statement.start;
            if (!followsOwn && statement.isHeader &&
                QStringView(text_).first(start).endsWith(lineEnd_ + lineEnd_)) {
                start -= lineEnd_.size();
            }
            const QStringList comments = statement.innerComments + QStringList{statement.lastComment};
            text_.replace(start, statement.end - start,
                          isJob ? QString() : commentLines(statement, comments));
        }
    }

    void add(const QStringList& path) {
        const QJsonValue value = valueAlong(wanted_, path);
        if (path.size() == jobDepth) {
            const bool needsGap = !text_.isEmpty() && !text_.endsWith(lineEnd_ + lineEnd_);
            text_ +=
                (needsGap ? lineEnd_ : "") + jobToToml(path.last(), value.toObject()).replace('\n', lineEnd_);
            return;
        }
        const auto line = [&](qsizetype headerDepth) {
            return dottedKey(path.mid(headerDepth)) + " = " + tomlValue(value) + lineEnd_;
        };
        const QStringList table = path.mid(0, path.size() - 1);
        const std::vector<TomlStatement> statements = tomlStatements(text_);
        const auto sibling =
            std::find_if(statements.rbegin(), statements.rend(), [&](const TomlStatement& statement) {
                return statement.isWithin(table) && statement.headerDepth <= table.size();
            });
        if (sibling != statements.rend()) {
            text_.insert(sibling->end, indentOf(*sibling) + line(sibling->headerDepth));
        } else {
            // Only the headers of its members have named the table so far.
            const auto member = std::ranges::find_if(
                statements, [&](const TomlStatement& statement) { return statement.isWithin(table); });
            text_.insert(member == statements.end() ? text_.size() : member->start,
                         '[' + dottedKey(table) + ']' + lineEnd_ + line(table.size()) + lineEnd_);
        }
    }

    QString text_;
    QJsonValue wanted_;
    QString lineEnd_;
};

/// The result is read back, so that no way of writing TOML can make an edit change anything else.
QString withJobValue(const QString& text, const QString& fileName, const QString& name,
                     const QJsonValue& value) {
    const QStringList path{"jobs", name};
    const QJsonValue present = wholeFile(text, fileName);
    const QJsonValue wanted = withValueAlong(present, path, value);
    TomlEditor editor(text, wanted);
    editor.update(path, valueAlong(present, path));
    const QJsonValue result = wholeFile(editor.text(), fileName);
    if (withValueAlong(result, path, valueAlong(result, path)) != wanted) {
        throw InputError(
            atLine(fileName, 0, "this change cannot be made without others; make it in an editor"));
    }
    return editor.text();
}

} // namespace

std::optional<WrittenJob> writtenJob(const QString& text, const QString& fileName, const QString& name) {
    const QJsonValue file = wholeFile(text, fileName);
    const QJsonValue keys = valueAlong(file, {"jobs", name});
    return keys.isObject() ? std::optional(WrittenJob{keys.toObject(), file["defaults"].toObject()})
                           : std::nullopt;
}

QString withJob(const QString& text, const QString& fileName, const QString& name, const QJsonObject& keys) {
    return withJobValue(text, fileName, name, keys);
}

QString withoutJob(const QString& text, const QString& fileName, const QString& name) {
    return withJobValue(text, fileName, name, QJsonValue::Undefined);
}

} // namespace solocron
