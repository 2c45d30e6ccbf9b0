# The library headers that most folders read. The optimised build goes without, and so finds any missing #include.
add_library(solocron_precompiled OBJECT)
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
target_sources(solocron_precompiled PRIVATE ${PROJECT_BINARY_DIR}/precompiled.cpp)
solocron_compile_options(solocron_precompiled)
target_link_libraries(solocron_precompiled PRIVATE Qt6::Core)
target_precompile_headers(solocron_precompiled PRIVATE
    <QCoreApplication> <QDateTime> <QDir> <QFile> <QHash> <QJsonArray> <QJsonDocument> <QJsonObject> <QMap>
    <QRegularExpression> <QSet> <QTimer> <QUrl> <coroutine> <deque> <set>)
