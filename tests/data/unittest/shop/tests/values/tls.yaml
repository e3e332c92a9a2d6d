mode: tls
given: {word: yes, from: file, kept: true}
