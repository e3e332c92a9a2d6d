{apiVersion: v2, name: c, version: 1.2.3, appVersion: "4.5"}
