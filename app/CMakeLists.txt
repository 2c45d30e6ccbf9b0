solocron_subfolders()
