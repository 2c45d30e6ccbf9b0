#pragma once

#include "ui/dialogs/dialog.h"
#include "ui/session/search.h"

class QComboBox;
class QLabel;

namespace solocron::ui {

class SearchField;
class Table;

/// Searches a whole namespace as one types.
class SearchDialog : public Dialog {
    Q_OBJECT

public:
    SearchDialog(QWidget* parent, Session& session, const QString& text);
    ~SearchDialog() override;

    void accept() override;

Q_SIGNALS:
    void chosen(const solocron::ui::Match& match, const QString& text);

private:
    void start();
    void refresh();

    Search search_;
    SearchField* field_;
    QComboBox* period_;
    Table* table_;
    QLabel* count_;
};

} // namespace solocron::ui
