using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityDouble;

namespace UnityEngine
{
    [Flags]
    public enum HideFlags { None = 0, HideInHierarchy = 1, HideInInspector = 2, DontSaveInEditor = 4, NotEditable = 8, DontSave = 52, HideAndDontSave = 61 }

    public partial class Object
    {
        readonly int instanceId;
        Node nativeData;
        string objectName = "";

        internal bool Destroyed;
        internal bool Dirty;
        internal long FileId;
        internal Asset Asset; // null unless it is persistent
        internal Object Source; // with the next two, only in a prefab instance
        internal PrefabInstance Instance;
        internal List<string> Overridden = new List<string>();

        public Object()
        {
            var table = Native.State<Table>();
            instanceId = table.LastId -= 2;
            table.ById[instanceId] = this;
        }

        public string name
        {
            get => Alive() is Component component ? component.gameObject.name : User.CountNameRead(objectName);
            set => (this is Component component ? component.gameObject : this).objectName = value;
        }

        public HideFlags hideFlags { get; set; }

        /// <summary>The fields that are not C# fields.</summary>
        internal Node NativeData
        {
            get => nativeData ??= Layouts.NewData(GetType());
            set => nativeData = value;
        }

        public static bool operator ==(Object a, Object b) => ReferenceEquals(a is { Destroyed: false } ? a : null, b is { Destroyed: false } ? b : null);
        public static bool operator !=(Object a, Object b) => !(a == b);
        public static implicit operator bool(Object target) => target != null;
        public override bool Equals(object other) => ReferenceEquals(this, other);
        public override int GetHashCode() => instanceId;

        public int GetInstanceID() => instanceId;

        /// <summary>The copy has no prefab links.</summary>
        public static T Instantiate<T>(T original, Transform parent, bool worldPositionStays) where T : Object
        {
            var copy = Hierarchy.Copy(((GameObject)(Object)original).transform, keepLinks: false)[original];
            copy.name += "(Clone)";
            Hierarchy.Attach(((GameObject)copy).transform, parent, Scenes.Current.Active);
            return (T)copy;
        }

        public static void DestroyImmediate(Object target)
        {
            if (Hierarchy.MayDestroy(target))
                new Presence(target).Set(false);
        }

        public static void DontDestroyOnLoad(Object target) =>
            Hierarchy.Attach(((GameObject)target).transform, null, Scenes.Current.KeptAcrossLoads ??= new SceneData { Name = "DontDestroyOnLoad" });

        internal Node Capture()
        {
            var data = NativeData.Clone();
            if (this is not Component)
                data.Children.Insert(0, Codec.Capture("m_Name", typeof(string), objectName));
            data.Children.AddRange(Codec.CaptureFields(this));
            return data;
        }

        internal void Restore(Node data)
        {
            if (this is not Component)
                objectName = (string)data["m_Name"].Value;
            NativeData.Children = NativeData.Children.ConvertAll(field => (data[field.Name] ?? field).Clone());
            Codec.RestoreFields(this, data);
        }

        /// <summary>Calls a script's message, such as OnValidate, if it has that.</summary>
        internal void Send(string message) =>
            GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic, null, Type.EmptyTypes, null)?.Invoke(this, null);

        internal T Get<T>(string path) => (T)Codec.Restore(Alive().NativeData.At(path), typeof(T));

        internal void Set<T>(string path, T value)
        {
            var node = Alive().NativeData.At(path);
            var given = Codec.Capture("", typeof(T), value);
            if (node.Children == null && node.Kind != UnityEditor.SerializedPropertyType.ObjectReference)
                node.Value = Codec.Scalar(node, given.Value);
            else
                node.CopyFrom(given);
        }

        internal Object Alive() => Destroyed ? throw new MissingReferenceException($"The {GetType().Name} has been destroyed but you are still trying to access it.") : this;

        internal sealed class Table
        {
            public readonly Dictionary<int, Object> ById = new Dictionary<int, Object>();
            public int LastId;
        }
    }

    public class MissingReferenceException : SystemException
    {
        public MissingReferenceException(string message) : base(message) { }
    }

    public partial class ScriptableObject : Object
    {
        public static ScriptableObject CreateInstance(Type type) => (ScriptableObject)Activator.CreateInstance(type, true);
        public static T CreateInstance<T>() where T : ScriptableObject => (T)CreateInstance(typeof(T));
    }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class SerializeField : Attribute { }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class SerializeReference : Attribute { }

    [AttributeUsage(AttributeTargets.Class, Inherited = false)]
    public sealed class DisallowMultipleComponent : Attribute { }

    [AttributeUsage(AttributeTargets.Class, AllowMultiple = true)]
    public sealed class RequireComponent : Attribute
    {
        public Type m_Type0, m_Type1, m_Type2;

        public RequireComponent(Type first, Type second = null, Type third = null) => (m_Type0, m_Type1, m_Type2) = (first, second, third);

        internal static IEnumerable<Type> Of(Type type) => type.GetCustomAttributes<RequireComponent>(true)
            .SelectMany(each => new[] { each.m_Type0, each.m_Type1, each.m_Type2 }).Where(required => required != null);
    }
}

namespace UnityEditor
{
    using Object = UnityEngine.Object;

    public partial class EditorUtility
    {
        public static Object InstanceIDToObject(int instanceID) =>
            Native.State<Object.Table>().ById.TryGetValue(instanceID, out var found) && !found.Destroyed ? found : null;

        public static bool IsPersistent(Object target) => target.Asset != null;
        public static bool IsDirty(Object target) => target.Dirty;
        public static void SetDirty(Object target) => target.Dirty = true;
        public static void ClearDirty(Object target) => target.Dirty = false;
    }

    public sealed partial class Selection
    {
        static Object[] selected = new Object[0];

        /// <summary>Setting it is a step on the Undo stack.</summary>
        public static Object[] objects
        {
            get => selected.Where(each => each != null).ToArray();
            set => Undo.Push(new Selected(), (selected = value).Length == 0 ? "Clear Selection" : $"Select {value[0].name}");
        }

        internal sealed class Selected : IUndoRecord
        {
            public void Undo() { }
            public void Redo() { }
        }

        public static UnityEngine.GameObject activeGameObject => objects.FirstOrDefault() as UnityEngine.GameObject;
    }
}
