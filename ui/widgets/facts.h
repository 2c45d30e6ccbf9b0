#pragma once

#include <QWidget>

class QFormLayout;

namespace solocron::ui {

/// Names with their values, in two columns of plain text.
class Facts : public QWidget {
public:
    using List = QList<std::pair<QString, QString>>;

    Facts();

    /// Leaves out the facts with no value. Text that is unchanged keeps its selection.
    void setFacts(List facts);

private:
    QFormLayout* form_;
};

} // namespace solocron::ui
