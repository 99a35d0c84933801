subdir('micro')
subdir('workers')
