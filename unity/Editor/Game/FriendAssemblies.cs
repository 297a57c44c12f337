using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("com.unitycli.bridge.inputsystem")]
[assembly: InternalsVisibleTo("com.unitycli.bridge.textmeshpro")]
[assembly: InternalsVisibleTo("com.unitycli.bridge.tilemaps")]
[assembly: InternalsVisibleTo("com.unitycli.bridge.ugui")]
[assembly: InternalsVisibleTo("com.unitycli.bridge.uitoolkit")]
