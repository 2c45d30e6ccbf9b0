#include "ui/dialogs/connections_dialog.h"

#include "base/text.h"
#include "ui/dialogs/connection_form.h"
#include "ui/models/text/words.h"
#include "ui/widgets/basic/buttons.h"
#include "ui/widgets/basic/notice.h"
#include "ui/widgets/basic/parts.h"

#include <QListWidget>
#include <QPointer>
#include <QPushButton>

namespace solocron::ui {
namespace {

using PasswordSource = SavedConnection::PasswordSource;

Task<> showConnectionTest(client::Connection connection, QPointer<QObject> wanted, Notice* notice) {
    const client::ConnectionTest result = co_await client::testConnection(connection);
    if (wanted) {
        const bool connected = result.verdict == client::ConnectionTest::Verdict::Connected;
        notice->say(connected ? Look{Glyph::Check, Tone::Good} : Look{Glyph::Alert, Tone::Bad},
                    result.message);
    }
}

QPushButton* sideButton(const char* name, const QString& text) {
    auto* button = named(new QPushButton(text), name);
    button->setAutoDefault(false);
    return button;
}

} // namespace

ConnectionsDialog::ConnectionsDialog(QWidget* parent, Keychain& keychain)
    : Dialog(parent, "Connections", "Connect"), keychain_(keychain),
      list_(named(new QListWidget, "saved", "Saved connections")), remove_(sideButton("remove", "Re&move")),
      form_(new ConnectionForm) {
    cluster_->hide();
    auto* halves = new QHBoxLayout;
    halves->setSpacing(20);
    halves->addLayout(createList());
    halves->addWidget(form_, 1);
    body_->addLayout(halves);
    QPushButton* testButton = sideButton("test", "&Test");
    QPushButton* saveButton = sideButton("save", "S&ave");
    buttons_->addButton(testButton, QDialogButtonBox::ResetRole);
    buttons_->addButton(saveButton, QDialogButtonBox::ResetRole);
    connect(testButton, &QPushButton::clicked, this, &ConnectionsDialog::test);
    connect(saveButton, &QPushButton::clicked, this, [this] {
        save([this](const SavedConnection& saved) {
            fillList(saved.id);
            notice_->say({Glyph::Check, Tone::Good}, "Saved.");
        });
    });
    resize(720, 470);
    fillList({});
    form_->setFocus();
}

QLayout* ConnectionsDialog::createList() {
    list_->setFixedWidth(190);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(list_, &QListWidget::currentRowChanged, this, &ConnectionsDialog::editCurrent);
    connect(remove_, &QPushButton::clicked, this, &ConnectionsDialog::remove);
    auto* column = new QVBoxLayout;
    column->setSpacing(8);
    column->addWidget(list_);
    column->addWidget(remove_);
    return column;
}

void ConnectionsDialog::fillList(const QString& currentId) {
    const QSignalBlocker quiet(list_);
    saved_ = savedConnections();
    list_->clear();
    for (const SavedConnection& saved : saved_) {
        new QListWidgetItem(swatch(saved.colour), oneLine(saved.name), list_);
    }
    new QListWidgetItem(swatch("transparent"), "New connection", list_);
    list_->setCurrentRow(int(std::ranges::find(saved_, currentId, &SavedConnection::id) - saved_.begin()));
    editCurrent();
}

void ConnectionsDialog::editCurrent() {
    const SavedConnection saved = saved_.value(list_->currentRow(), {.id = randomId()});
    answers_ = std::make_unique<QObject>();
    remove_->setEnabled(list_->currentRow() < saved_.size());
    notice_->clear();
    form_->edit(saved);
    if (saved.passwords == PasswordSource::Keychain) {
        keychain_.read(saved.id, answers_.get(), [this](const QByteArray& secret, const QString& problem) {
            problem.isEmpty() ? form_->setPasswords(Passwords::fromJson(secret)) : showProblem(problem);
        });
    }
}

void ConnectionsDialog::askForPassword(const QString& id, const QString& why) {
    fillList(id);
    notice_->say({Glyph::Lock, Tone::Busy}, why);
    form_->focusPassword();
}

void ConnectionsDialog::test() {
    try {
        const client::Connection connection = form_->connection().target(form_->passwords()).connection;
        answers_ = std::make_unique<QObject>();
        notice_->say({Glyph::Clock, Tone::Muted}, "Connecting to " + connection.redis.displayUrl() + "…");
        spawn(showConnectionTest(connection, answers_.get(), notice_));
    } catch (const Error& error) {
        showProblem(capitalised(error.message()));
    }
}

void ConnectionsDialog::save(const std::function<void(const SavedConnection&)>& then) {
    SavedConnection saved;
    try {
        saved = form_->connection();
    } catch (const Error& error) {
        return showProblem(capitalised(error.message()));
    }
    const auto finish = [this, saved, then](const QByteArray&, const QString& problem) {
        if (!problem.isEmpty()) {
            form_->askForPasswordsEachTime();
            return showProblem(problem +
                               " Try again to go on without it, and be asked for the password each time.");
        }
        saveConnection(saved);
        then(saved);
    };
    if (saved.passwords == PasswordSource::Keychain) {
        return keychain_.write(saved.id, form_->passwords().toJson(), this, finish);
    }
    if (saved_.value(list_->currentRow()).passwords == PasswordSource::Keychain) {
        keychain_.remove(saved.id);
    }
    finish({}, {});
}

void ConnectionsDialog::accept() {
    save([this](const SavedConnection& saved) {
        Dialog::accept();
        Q_EMIT chosen(saved, form_->passwords());
    });
}

void ConnectionsDialog::remove() {
    const SavedConnection saved = saved_.value(list_->currentRow());
    const Question question{"Remove " + saved.name + '?',
                            "Its settings and its saved passwords are deleted from this computer.", "Remove"};
    confirm(this, question, [this, saved] {
        if (saved.passwords == PasswordSource::Keychain) {
            keychain_.remove(saved.id);
        }
        removeConnection(saved.id);
        fillList({});
    });
}

} // namespace solocron::ui
