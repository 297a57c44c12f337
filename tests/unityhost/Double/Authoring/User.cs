using System.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;

namespace UnityDouble
{
    /// <summary>What a person at the Editor does between calls.</summary>
    static class User
    {
        static long nameReads;

        [HostCommand("user.create")]
        static string Create(string name)
        {
            var created = new GameObject(name);
            Undo.IncrementCurrentGroup();
            Undo.RegisterCreatedObjectUndo(created, "Create " + name);
            Undo.IncrementCurrentGroup();
            return $"{created.GetInstanceID()}";
        }

        [HostCommand("user.hide")]
        static string Hide(string name)
        {
            Scenes.Current.Active.Roots.SelectMany(Hierarchy.Subtree).First(each => each.name == name).Owner.hideFlags = HideFlags.HideAndDontSave;
            return "";
        }

        /// <summary>Takes "groups children": that many roots with that many children each.</summary>
        [HostCommand("user.populate")]
        static string Populate(string counts)
        {
            foreach (var group in Enumerable.Range(0, int.Parse(counts.Split(' ')[0])).Select(i => new GameObject($"Group {i}").transform))
            {
                for (var i = int.Parse(counts.Split(' ')[1]); i > 0; i--)
                    new GameObject("Item").transform.SetParent(group, false);
            }
            return "";
        }

        [HostCommand("user.nest")]
        static string Nest(string depth)
        {
            Transform parent = null;
            for (var i = int.Parse(depth); i > 0; i--)
            {
                var child = new GameObject("N").transform;
                child.SetParent(parent, false);
                parent = child;
            }
            return $"{parent.Owner.GetInstanceID()}";
        }

        /// <summary>Opens a prefab in Prefab Mode, under a hidden parent as Unity does in context; with no path, closes that.</summary>
        [HostCommand("user.prefabMode")]
        static string PrefabMode(string path)
        {
            Scenes.Current.InPrefabMode?.Close();
            if ((Scenes.Current.InPrefabMode = path == "" ? null : SceneData.Load(path)) is not { } stage)
                return "";
            var (root, context) = (stage.Roots.Single(), new GameObject("Prefab Mode in Context") { hideFlags = HideFlags.HideAndDontSave });
            Hierarchy.Attach(context.transform, null, stage);
            root.SetParent(context.transform, false);
            return "";
        }

        /// <summary>Clicks on all objects of that name in the Hierarchy window.</summary>
        [HostCommand("user.select")]
        static string Select(string name)
        {
            Undo.IncrementCurrentGroup();
            Selection.objects = (Scenes.Current.InPrefabMode ?? Scenes.Current.Active).Roots.SelectMany(Hierarchy.Subtree)
                .Where(each => each.name == name).Select(each => (Object)each.Owner).ToArray();
            Undo.IncrementCurrentGroup();
            return "";
        }

        /// <summary>Each is a call into native code in Unity, which makes a new string.</summary>
        [HostCommand("unity.nameReads")]
        static string NameReads(string _) => $"{nameReads}";

        internal static string CountNameRead(string name)
        {
            nameReads++;
            return name;
        }

        /// <summary>Sets a material's _Metallic to 1 in the Inspector, and does not save.</summary>
        [HostCommand("user.polish")]
        static string Polish(string path)
        {
            var material = (Material)AssetDatabase.LoadMainAssetAtPath(path);
            material.SetFloat("_Metallic", 1);
            EditorUtility.SetDirty(material);
            return "";
        }

        [HostCommand("user.open")]
        static string Open(string path) => EditorSceneManager.OpenScene(path, OpenSceneMode.Single).name;

        /// <summary>Until the next reload, the package finds the named member of its Reflected class absent.</summary>
        [HostCommand("unity.lacks")]
        static string Lack(string member)
        {
            Domain.Assemblies.Select(assembly => assembly.GetType("UnityCli.Editor.Reflected")).Single(type => type != null).GetField(member).SetValue(null, null);
            return "";
        }

        /// <summary>The next save of a scene does not return until the file named exists.</summary>
        [HostCommand("user.slowSave")]
        static string SlowSave(string gate)
        {
            void Wait(UnityEngine.SceneManagement.Scene _)
            {
                EditorSceneManager.sceneSaved -= Wait;
                while (!System.IO.File.Exists(gate))
                    System.Threading.Thread.Sleep(10);
            }
            EditorSceneManager.sceneSaved += Wait;
            return "";
        }

        [HostCommand("user.redo")]
        static string Redo(string _)
        {
            Undo.PerformRedo();
            return "";
        }
    }
}
