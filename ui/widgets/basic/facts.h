#pragma once

#include <QWidget>

class QFormLayout;

namespace solocron::ui {

/// Names with their values, in two columns of plain text.
class Facts : public QWidget {
public:
    using List = QList<std::pair<QString, QString>>;

    Facts();

    /// Leaves out the facts with no value. A selection is kept, so set none before those of another thing.
    void setFacts(List facts);

private:
    QFormLayout* form_;
};

} // namespace solocron::ui
