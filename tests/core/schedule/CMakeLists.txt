solocron_tests(schedule solocron_schedule ${RAPIDCHECK_LIBRARY})
