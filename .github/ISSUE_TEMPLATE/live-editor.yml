name: With the Editor open
description: Report a fault in a real Unity Editor, or the result of a self-test, also one that passed.
body:
  - type: textarea
    id: report
    attributes:
      label: Self-test report
      description: >-
        Run `unitycli selftest --unity YOUR_VERSION` and attach or paste the file that it names. It works on a throwaway
        project. Your home folder and licence details are taken out, but read it before you post it.
    validations:
      required: true
  - type: textarea
    id: what
    attributes:
      label: What happened in your own project
      description: The command, what it printed, and what you expected. Leave this empty if the report says it all.
  - type: textarea
    id: dialogs
    attributes:
      label: Dialogs
      description: The title and text of any dialog that Unity opened.
  - type: textarea
    id: doctor
    attributes:
      label: Output of `unitycli doctor` in your project
      description: This one has your paths in it.
      render: text
