using System.Collections.Generic;
using System.Linq;
using UnityDouble;
using UnityEngine.Rendering;

namespace UnityEngine.Rendering
{
    public enum ShaderPropertyType { Color, Vector, Float, Range, Texture, Int }

    public partial class RenderPipelineAsset : ScriptableObject
    {
        public Shader defaultShader => null;
    }

    public partial class GraphicsSettings
    {
        public static RenderPipelineAsset currentRenderPipeline => null;
    }
}

namespace UnityEngine
{
    /// <summary>Every shader of the double has some of the Standard shader's properties.</summary>
    public partial class Shader
    {
        internal static readonly List<(string name, object initial)> Properties = new List<(string, object)>
        {
            ("_Color", new Color(1, 1, 1)), ("_MainTex", new Material.Slot()), ("_Cutoff", 0.5f), ("_Glossiness", 0.5f), ("_Metallic", 0f),
            ("_BumpMap", new Material.Slot()), ("_EmissionColor", new Color(0, 0, 0)), ("_Mode", 0f), ("_DstBlend", 0f),
        };

        public static Shader Find(string name) => UnityEditor.AssetDatabase.LoadAllAssetsAtPath(Assets.Extra).OfType<Shader>().FirstOrDefault(shader => shader.name == name);

        public int GetPropertyCount() => Properties.Count;
        public string GetPropertyName(int index) => Properties[index].name;
        public int FindPropertyIndex(string name) => Properties.FindIndex(property => property.name == name);

        public ShaderPropertyType GetPropertyType(int index) =>
            Properties[index].initial switch { Color => ShaderPropertyType.Color, float => ShaderPropertyType.Float, _ => ShaderPropertyType.Texture };
    }

    public partial class Material
    {
        public Material(Shader shader)
        {
            var saved = new Node { Name = "m_SavedProperties", Children = new List<Node> { Codec.Capture("serializedVersion", typeof(int), 3) } };
            saved.Children.AddRange(new[] { "m_TexEnvs", "m_Floats", "m_Colors" }.Select(list => Codec.Capture(list, typeof(string[]), null)));
            NativeData.Children = new List<Node> { Codec.Capture("m_Shader", typeof(Shader), shader), Codec.Capture("m_CustomRenderQueue", typeof(int), -1), saved };
            Shader.Properties.ForEach(property => Write(property.name, property.initial));
        }

        Material() : this(null) { }

        public Shader shader { get => Get<Shader>("m_Shader"); set => Set("m_Shader", value); }
        public Color color { get => GetColor("_Color"); set => SetColor("_Color", value); }
        public Texture mainTexture { get => GetTexture("_MainTex"); set => SetTexture("_MainTex", value); }
        public Vector2 mainTextureScale { get => GetTextureScale("_MainTex"); set => SetTextureScale("_MainTex", value); }
        public Vector2 mainTextureOffset { get => GetTextureOffset("_MainTex"); set => SetTextureOffset("_MainTex", value); }

        public Color GetColor(string name) => Read<Color>(name);
        public Vector4 GetVector(string name) => throw new System.NotSupportedException();
        public float GetFloat(string name) => Read<float>(name);
        public int GetInteger(string name) => throw new System.NotSupportedException();
        public Texture GetTexture(string name) => Read<Slot>(name).m_Texture;
        public Vector2 GetTextureScale(string name) => Read<Slot>(name).m_Scale;
        public Vector2 GetTextureOffset(string name) => Read<Slot>(name).m_Offset;
        public void SetColor(string name, Color value) => Write(name, value);
        public void SetVector(string name, Vector4 value) => throw new System.NotSupportedException();
        public void SetFloat(string name, float value) => Write(name, value);
        public void SetInteger(string name, int value) => throw new System.NotSupportedException();
        public void SetTexture(string name, Texture value) => Entry(name)["m_Texture"].Value = value;
        public void SetTextureScale(string name, Vector2 value) => Entry(name)["m_Scale"].CopyFrom(Codec.Capture("", typeof(Vector2), value));
        public void SetTextureOffset(string name, Vector2 value) => Entry(name)["m_Offset"].CopyFrom(Codec.Capture("", typeof(Vector2), value));

        Node Entry(string name) => NativeData["m_SavedProperties"].Children.Where(list => list.Element != null)
            .SelectMany(list => list.Children).Select(pair => pair[name]).FirstOrDefault(entry => entry != null);

        T Read<T>(string name) => Entry(name) is { } entry ? (T)Codec.Restore(entry, typeof(T)) : (T)Shader.Properties.Find(property => property.name == name).initial;

        void Write(string name, object value)
        {
            var node = Codec.Capture(name, value.GetType(), value);
            if (Entry(name) is { } entry)
                entry.CopyFrom(node);
            else
                NativeData["m_SavedProperties"][value is Color ? "m_Colors" : value is float ? "m_Floats" : "m_TexEnvs"].Children.Add(new Node { Name = "data", Children = new List<Node> { node } });
        }

        [System.Serializable]
        internal sealed class Slot
        {
            public Texture m_Texture;
            public Vector2 m_Scale = new Vector2(1, 1), m_Offset;
        }
    }
}
