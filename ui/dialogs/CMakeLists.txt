solocron_library(ui_dialogs . solocron_ui_session solocron_ui_widgets)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
qt_add_resources(solocron_ui_dialogs manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR}/docs FILES ${pages})
