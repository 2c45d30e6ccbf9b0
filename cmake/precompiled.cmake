# The library headers that most folders read, parsed once for each level of optimisation.
# scripts/lint goes without them, and so finds any missing #include.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
foreach(target solocron_precompiled solocron_precompiled_unoptimised)
    add_library(${target} OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/precompiled.cpp)
    solocron_compile_options(${target})
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    target_link_libraries(${target} PRIVATE Qt6::Core)
    target_precompile_headers(${target} PRIVATE
        <QCoreApplication> <QDateTime> <QDir> <QFile> <QHash> <QJsonArray> <QJsonDocument> <QJsonObject> <QMap>
        <QRegularExpression> <QSet> <QTimer> <QUrl> <coroutine> <deque> <set>)
endforeach()
target_compile_options(solocron_precompiled_unoptimised PRIVATE -O0)
