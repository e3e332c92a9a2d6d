apiVersion: v2
name: wrapped-comment
description: A long note is folded out of its comment in an INI file.
version: 0.1.0
appVersion: "12.1.0"
