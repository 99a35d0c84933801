subdir('workers')
