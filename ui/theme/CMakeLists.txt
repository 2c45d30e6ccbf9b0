solocron_library(ui_theme . Qt6::Widgets)
qt_add_resources(solocron_ui_theme theme PREFIX /theme FILES widgets.qss)
qt_add_resources(solocron_ui_theme icons PREFIX /icons BASE ../../resources/icons
    FILES ../../resources/icons/solocron.png)
