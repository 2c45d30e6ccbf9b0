#include "ui/window/welcome_page.h"

#include "ui/dialogs/connection_form.h"
#include "ui/models/text/words.h"
#include "ui/theme/glyphs.h"
#include "ui/widgets/basic/buttons.h"
#include "ui/widgets/basic/notice.h"
#include "ui/widgets/basic/parts.h"
#include "ui/window/launcher.h"

#include <QEvent>
#include <QPushButton>

namespace solocron::ui {

WelcomePage::WelcomePage(Launcher& launcher, const QStringList& jobPaths)
    : launcher_(launcher), saved_(new QWidget) {
    QLabel* logo = plainLabel();
    logo->setPixmap(applicationIcon().pixmap(72));
    auto* notice = named(new Notice, "welcomeNotice");
    notice->say({Glyph::Play, Tone::Busy},
                jobPaths.isEmpty()
                    ? QString()
                    : "The jobs of " + jobPaths.join(", ") + " will run here, on the Redis that you choose.");
    connect(&launcher, &Launcher::failed, notice,
            [notice](const QString& problem) { notice->say({Glyph::Alert, Tone::Bad}, problem); });
    connect(&launcher, &Launcher::runnerProblem, notice, &Notice::clear);
    new QGridLayout(saved_);

    auto* column = new QVBoxLayout;
    column->addStretch(2);
    for (QLabel* label : {logo, titleLabel("Solocron", 2.2),
                          mutedLabel("Cron for a cluster. See what ran, where, and why not.")}) {
        column->addWidget(label, 0, Qt::AlignHCenter);
    }
    column->addSpacing(26);
    column->addLayout(createChoices());
    column->addSpacing(8);
    column->addWidget(notice);
    column->addWidget(saved_, 0, Qt::AlignHCenter);
    column->addStretch(3);
    auto* row = new QHBoxLayout(this);
    row->addStretch(1);
    row->addLayout(column);
    row->addStretch(1);
}

QLayout* WelcomePage::createChoices() {
    auto* remote =
        named(new ChoiceCard(Glyph::Plug, "Connect to Redis",
                             "Watch and steer a cluster, or see the locks that your other programs keep."),
              "connect");
    auto* local =
        named(new ChoiceCard(Glyph::Terminal, "Run jobs on this computer",
                             "A private Redis and one node, which runs your jobs while this window is open."),
              "local");
    auto* demo = named(new ChoiceCard(Glyph::Play, "Try the demo",
                                      "A small cluster on a bad night. Nothing of it is left when you quit."),
                       "demo");
    connect(remote, &ChoiceCard::clicked, &launcher_, &Launcher::editConnections);
    connect(local, &ChoiceCard::clicked, &launcher_, &Launcher::openLocal);
    connect(demo, &ChoiceCard::clicked, &launcher_, &Launcher::openDemo);
    setFocusProxy(remote);
    QHBoxLayout* row = rowOf({remote, local, demo});
    row->setSpacing(14);
    return row;
}

bool WelcomePage::event(QEvent* event) {
    if (event->type() == QEvent::Show || event->type() == QEvent::WindowUnblocked) {
        listSaved();
    }
    return QWidget::event(event);
}

void WelcomePage::listSaved() {
    constexpr int columns = 4;
    for (QWidget* button : saved_->findChildren<QPushButton*>()) {
        button->hide();
        button->deleteLater();
    }
    for (int place = 0; const SavedConnection& saved : savedConnections().mid(0, 3 * columns)) {
        auto* button = named(
            new QPushButton(swatch(saved.colour), oneLine(saved.name, 22).replace('&', "&&")), "openSaved");
        connect(button, &QPushButton::clicked, this, [this, saved] { launcher_.openSaved(saved); });
        static_cast<QGridLayout*>(saved_->layout())->addWidget(button, place / columns, place % columns);
        ++place;
    }
}

} // namespace solocron::ui
