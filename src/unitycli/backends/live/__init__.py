"""The live back end, which answers calls through a connected Unity Editor.

`editor` puts it together for one call. Each of the packages below it uses only those further down:

    adapters      the port's primitives, one module for each subject
    transaction   how one call holds the Editor and the files, and how it ends
    link          the connection to the Unity package, and turns on the Editor's main thread
    codec         ids, hierarchy rows and property values, between the package's JSON and the port
    process       finding and starting Unity, and what can be learnt of it from the disk
"""
