#include "ui/dialogs/job/job_form.h"

#include "ui/dialogs/dialog.h"
#include "ui/widgets/basic/parts.h"

#include <QCheckBox>
#include <QComboBox>

namespace solocron::ui {

JobForm::JobForm(const QString& name, QJsonObject keys)
    : given_(std::move(keys)), name_(named(new QLineEdit(name), "name")),
      hasLock_(named(new QCheckBox("Hold a Redis &key while it runs"), "lock")) {
    setObjectName("formTabs");
    addJobPage();
    addLimitsPage();
    addPage("Env", "Variables for the command. They stay on this computer, and never reach Redis.")
        .addRow(newEntries("env", {{{}, "Value", Kind::Exact}}));
    addHttpPage();
    addLockPage();
    addPage("Parameters", "Values that a trigger gives, as $SOLOCRON_PARAM_NAME. A job with a schedule needs "
                          "a default for each.")
        .addRow(newEntries("params", {{"default", "Default", Kind::Text},
                                      {"choices", "Choices, with commas", Kind::Texts},
                                      {"pattern", "Pattern", Kind::Text},
                                      {"description", "Description", Kind::Text}}));
}

QFormLayout& JobForm::addPage(const QString& title, const QString& advice) {
    QFormLayout* form = newForm(new QWidget);
    form->setContentsMargins(0, 12, 0, 0);
    addTab(form->parentWidget(), title);
    if (!advice.isEmpty()) {
        QLabel* label = wrappedLabel(advice);
        label->setProperty("muted", true);
        form->addRow(label);
    }
    return *form;
}

void JobForm::addJobPage() {
    QFormLayout& form = addPage("Job");
    name_->setPlaceholderText("nightly-report");
    connect(name_, &QLineEdit::textChanged, this, &JobForm::edited);
    form.addRow("&Name", name_);
    addValue(form, "&Command", "command", Kind::Text,
             given_.contains("http") ? "None: see HTTP" : "A line for /bin/sh");
    addValue(form, "&Schedule", "schedule", Kind::Text, "30 2 * * *   or   @every 90s");
    addZone(form);
    addValue(form, "&After", "after", Kind::Texts, "Jobs to follow, with commas");
    addValue(form, "&Tags", "tags", Kind::Texts, "billing, nightly");
    addValue(form, "&Description", "description", Kind::Text);
}

void JobForm::addZone(QFormLayout& form) {
    auto* zone = named(new QComboBox, "zone");
    QStringList zones{given("zone").toString(), "UTC"};
    zones.removeDuplicates();
    zone->setEditable(true);
    zone->addItems(zones);
    form.addRow("&Zone", zone);
    connect(zone, &QComboBox::editTextChanged, this, &JobForm::edited);
    bind("zone", [zone] {
        const QString name = zone->currentText().trimmed();
        return name.isEmpty() ? QJsonValue(QJsonValue::Undefined) : name;
    });
}

void JobForm::addLimitsPage() {
    QFormLayout& form = addPage("Limits");
    addChoice(form, "Run &on", "run_on", {{"One node", "one"}, {"Every node", "all"}});
    addChoice(form, "&If still running", "overlap",
              {{"Skip the firing", "skip"},
               {"Queue it", "queue"},
               {"Replace the run", "replace"},
               {"Run both", "allow"}});
    addValue(form, "&Timeout", "timeout", Kind::Text, "None, or such as 20m");
    addValue(form, "&Retries", "retries", Kind::Number, "0");
}

void JobForm::addHttpPage() {
    QFormLayout& form = addPage("HTTP", "A request to make in place of a command.");
    addValue(form, "&URL", "http.url", Kind::Text, "https://example.com/warm");
    addValue(form, "&Method", "http.method", Kind::Text, "GET, or POST with a body");
    addValue(form, "&Expect", "http.expect", Kind::Numbers, "Any 2xx, or such as 200, 404");
    addValue(form, "&Body", "http.body", Kind::Lines);
    form.addRow("Headers", newEntries("http.headers", {{{}, "Value", Kind::Exact}}));
}

void JobForm::addLockPage() {
    QFormLayout& form = addPage("Lock", "No job overlaps itself unless you allow it. A lock also keeps out "
                                        "other jobs and programs that use its key.");
    form.addRow(hasLock_);
    addValue(form, "K&ey", "lock.key", Kind::Text, "The job's name");
    addValue(form, "&Value", "lock.value", Kind::Text, "1");
    addValue(form, "&Database", "lock.db", Kind::Number, "The connection's");
    addValue(form, "&Time to live", "lock.ttl", Kind::Text, "The lease, or such as 9s");
    addValue(form, "&Hold at least", "lock.hold", Kind::Text, "0");
    const auto enableFields = [this, page = form.parentWidget()] {
        for (QLineEdit* field : page->findChildren<QLineEdit*>()) {
            field->setEnabled(hasLock_->isChecked());
        }
    };
    hasLock_->setChecked(given_.contains("lock"));
    enableFields();
    connect(hasLock_, &QCheckBox::toggled, this, enableFields);
    connect(hasLock_, &QCheckBox::toggled, this, &JobForm::edited);
}

void JobForm::addValue(QFormLayout& form, const QString& label, const QString& path, ValueField::Kind kind,
                       const QString& placeholder) {
    const ValueField field(kind, given(path), placeholder, [this] { Q_EMIT edited(); });
    field.widget()->setObjectName(path);
    form.addRow(label, field.widget());
    bind(path, [field] { return field.value(); });
}

void JobForm::addChoice(QFormLayout& form, const QString& label, const QString& path,
                        std::initializer_list<std::pair<const char*, const char*>> choices) {
    auto* box = new QComboBox;
    box->setObjectName(path);
    for (const auto& [text, value] : choices) {
        box->addItem(text, value);
    }
    box->setCurrentIndex(std::max(0, box->findData(given(path).toString().toLower())));
    form.addRow(label, box);
    connect(box, &QComboBox::currentIndexChanged, this, &JobForm::edited);
    bind(path, [box] { return box->currentData().toString(); });
}

EntriesField* JobForm::newEntries(const QString& path, const QList<EntriesField::Part>& parts) {
    auto* field = new EntriesField(path, parts, given(path).toObject(), [this] { Q_EMIT edited(); });
    bind(path, [field] { return field->value(); });
    return field;
}

void JobForm::bind(const QString& path, const std::function<QJsonValue()>& read) {
    bindings_.append({path, read, read()});
}

QJsonValue JobForm::given(const QString& path) const {
    const QJsonValue top = given_[path.section('.', 0, 0)];
    return path.contains('.') ? top[path.section('.', 1)] : top;
}

QJsonObject JobForm::keys() const {
    QJsonObject keys = given_;
    for (const Binding& binding : bindings_) {
        const QJsonValue value = binding.read();
        if (value == binding.atFirst) {
            continue;
        }
        const QString key = binding.path.section('.', 0, 0);
        QJsonObject table = keys.value(key).toObject();
        table.insert(binding.path.section('.', 1), value);
        keys.insert(key, binding.path == key ? value : table);
    }
    keys.insert("lock",
                hasLock_->isChecked() ? keys.value("lock").toObject() : QJsonValue(QJsonValue::Undefined));
    if (keys.value("http").toObject().isEmpty()) {
        keys.remove("http");
    }
    if (!keys.contains("schedule")) {
        keys.remove("zone");
    }
    return keys;
}

} // namespace solocron::ui
