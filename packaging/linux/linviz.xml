<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-linviz">
    <comment>linviz project</comment>
    <sub-class-of type="application/json"/>
    <icon name="linviz"/>
    <glob pattern="*.linviz"/>
  </mime-type>
</mime-info>
