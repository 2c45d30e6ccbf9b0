#include "ui/dialogs/connection_form.h"

#include "ui/dialogs/dialog.h"
#include "ui/theme/glyphs.h"
#include "ui/widgets/basic/painting.h"
#include "ui/widgets/basic/parts.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QTabWidget>

namespace solocron::ui {
namespace {

constexpr std::pair<const char*, const char*> connectionColours[] = {
    {"Blue", "#3b7ded"}, {"Green", "#27a567"},  {"Amber", "#e09a12"},
    {"Red", "#e5484d"},  {"Purple", "#9a5fe0"}, {"Grey", "#6b7789"}};

QLineEdit* addField(QFormLayout& form, const QString& label, const char* name,
                    const QString& placeholder = {}) {
    auto* field = named(new QLineEdit, name);
    field->setPlaceholderText(placeholder);
    form.addRow(label, field);
    return field;
}

QLineEdit* addPasswordField(QFormLayout& form, const QString& label, const char* name) {
    QLineEdit* field = addField(form, label, name, "None");
    field->setEchoMode(QLineEdit::Password);
    return field;
}

QFormLayout& newTab(const QString& advice = {}) {
    QFormLayout* form = newForm(new QWidget);
    form->setContentsMargins(0, 12, 0, 0);
    if (!advice.isEmpty()) {
        QLabel* label = wrappedLabel(advice);
        label->setProperty("muted", true);
        form->addRow(label);
    }
    return *form;
}

} // namespace

QIcon swatch(const QString& colour) {
    QPixmap pixmap(64, 64);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    paintRounded(painter, {12, 12, 40, 40}, QColor(colour), 20);
    painter.end();
    QIcon icon(pixmap);
    icon.addPixmap(pixmap, QIcon::Selected);
    return icon;
}

ConnectionForm::ConnectionForm() : tabs_(new QTabWidget) {
    tabs_->addTab(createServerTab(), "Server");
    tabs_->addTab(createTlsTab(), "TLS");
    tabs_->addTab(createSentinelTab(), "Sentinel");
    tabs_->addTab(createProxyTab(), "Proxy");
    tightColumn(this)->addWidget(tabs_);
    setFocusProxy(url_);
    for (const QLineEdit* field : {url_, proxy_}) {
        connect(field, &QLineEdit::editingFinished, this, &ConnectionForm::movePasswordsOutOfUrls);
    }
}

QWidget* ConnectionForm::createServerTab() {
    QFormLayout& form = newTab();
    url_ = addField(form, "Redis &URL", "url", "redis://user@host:6379/0");
    space_ = addField(form, "Name&space", "namespace", "default");
    password_ = addPasswordField(form, "&Password", "password");
    keychain_ = named(new QCheckBox("&Keep passwords in the system keychain"), "keychain");
    keychain_->setToolTip("Otherwise they are asked for each time. They never go into a settings file.");
    form.addRow("", keychain_);
    name_ = addField(form, "&Name", "name", "Production");
    colour_ = named(new QComboBox, "colour");
    for (const auto& [name, colour] : connectionColours) {
        colour_->addItem(swatch(colour), name, colour);
    }
    form.addRow("Co&lour", colour_);
    readOnly_ = named(new QCheckBox("Open &read-only"), "readOnly");
    form.addRow("", readOnly_);
    return form.parentWidget();
}

QWidget* ConnectionForm::createTlsTab() {
    QFormLayout& form = newTab("A URL that starts with rediss:// uses TLS, and trusts the system's "
                               "certificates unless you name others.");
    tlsCa_ = addFileField(form, "Certificates to trust", "tlsCa");
    tlsCert_ = addFileField(form, "Client certificate", "tlsCert");
    tlsKey_ = addFileField(form, "Client key", "tlsKey");
    tlsServerName_ = addField(form, "Server name", "tlsServerName", "The URL's host");
    return form.parentWidget();
}

QWidget* ConnectionForm::createSentinelTab() {
    QFormLayout& form = newTab(
        "Name the Sentinels and the service in the URL:\nredis+sentinel://host1:26379,host2:26379/mymaster");
    sentinelPassword_ = addPasswordField(form, "Sentinel password", "sentinelPassword");
    return form.parentWidget();
}

QWidget* ConnectionForm::createProxyTab() {
    QFormLayout& form =
        newTab("To go through a bastion, run ssh -D 1080 bastion,\nand give socks5://localhost:1080.");
    proxy_ = addField(form, "Proxy URL", "proxy", "socks5://user@host:1080");
    proxyPassword_ = addPasswordField(form, "Proxy password", "proxyPassword");
    return form.parentWidget();
}

QLineEdit* ConnectionForm::addFileField(QFormLayout& form, const QString& label, const char* name) {
    QLineEdit* field = addField(form, label, name, "A PEM file");
    QAction* browse = field->addAction(iconOf(Glyph::Search, Tone::Muted), QLineEdit::TrailingPosition);
    browse->setText("Choose a file…");
    connect(browse, &QAction::triggered, this, [this, field, label] {
        auto* dialog = new QFileDialog(this, label, field->text());
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        connect(dialog, &QFileDialog::fileSelected, field, &QLineEdit::setText);
        dialog->open();
    });
    return field;
}

void ConnectionForm::edit(const SavedConnection& saved) {
    saved_ = saved;
    const client::Settings& redis = saved.connection.redis;
    name_->setText(saved.name);
    colour_->setCurrentIndex(std::max(0, colour_->findData(saved.colour)));
    url_->setText(redis.url);
    space_->setText(saved.connection.space);
    keychain_->setChecked(saved.passwords != SavedConnection::PasswordSource::Ask);
    readOnly_->setChecked(saved.readOnly);
    tlsCa_->setText(redis.tlsCa);
    tlsCert_->setText(redis.tlsCert);
    tlsKey_->setText(redis.tlsKey);
    tlsServerName_->setText(redis.tlsServerName);
    proxy_->setText(redis.proxy);
    setPasswords({});
}

void ConnectionForm::setPasswords(const Passwords& passwords) {
    password_->setText(passwords.redis);
    sentinelPassword_->setText(passwords.sentinel);
    proxyPassword_->setText(passwords.proxy);
    // What is typed next replaces a password that cannot be seen.
    password_->selectAll();
}

void ConnectionForm::focusPassword() {
    tabs_->setCurrentIndex(0);
    password_->setFocus();
}

void ConnectionForm::askForPasswordsEachTime() {
    keychain_->setChecked(false);
}

void ConnectionForm::movePasswordsOutOfUrls() {
    for (const auto& [urlField, passwordField] :
         {std::pair(url_, password_), std::pair(proxy_, proxyPassword_)}) {
        QString url = urlField->text().trimmed();
        if (const QString password = takePassword(url); !password.isEmpty()) {
            passwordField->setText(password);
            urlField->setText(url);
        }
    }
}

SavedConnection ConnectionForm::connection() {
    using Source = SavedConnection::PasswordSource;
    movePasswordsOutOfUrls();
    SavedConnection saved = saved_;
    saved.connection = {.redis = {.url = url_->text().trimmed(),
                                  .tlsCa = tlsCa_->text().trimmed(),
                                  .tlsCert = tlsCert_->text().trimmed(),
                                  .tlsKey = tlsKey_->text().trimmed(),
                                  .tlsServerName = tlsServerName_->text().trimmed(),
                                  .proxy = proxy_->text().trimmed()},
                        .space = space_->text().trimmed()};
    saved.colour = colour_->currentData().toString();
    saved.readOnly = readOnly_->isChecked();
    saved.passwords = keychain_->isChecked() ? Source::Keychain : Source::Ask;
    if (passwords().isEmpty() && (saved_.passwords == Source::None || keychain_->isChecked())) {
        saved.passwords = Source::None;
    }
    const client::Settings settings = saved.target(passwords()).connection.redis;
    settings.validate();
    // Other tools read a lone word before the @ as a password, and then it must not be saved.
    if (saved.passwords == Source::None && settings.url.contains('@') &&
        !settings.displayUrl().contains('@')) {
        throw InputError("The word before the @ is a user's name. Put the password in its own field.");
    }
    saved.name = name_->text().trimmed().isEmpty() ? settings.displayUrl().section("://", -1)
                                                   : name_->text().trimmed();
    return saved;
}

Passwords ConnectionForm::passwords() const {
    return {password_->text(), sentinelPassword_->text(), proxyPassword_->text()};
}

} // namespace solocron::ui
