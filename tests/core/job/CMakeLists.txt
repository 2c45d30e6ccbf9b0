solocron_tests(job solocron_job)
