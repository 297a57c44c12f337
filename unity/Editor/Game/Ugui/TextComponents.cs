using System;
using System.Linq;
using System.Runtime.CompilerServices;
using UnityEditor;
using UnityEngine;
using UnityEngine.UI;

[assembly: InternalsVisibleTo("com.unitycli.bridge.textmeshpro")]

namespace UnityCli.Editor
{
    /// <summary>The labels and input fields of one text package. TextMeshPro's subclass is in an assembly that may be absent.</summary>
    abstract class TextComponents
    {
        static TextComponents[] packages;

        static TextComponents[] Packages =>
            packages ??= TypeCache.GetTypesDerivedFrom<TextComponents>().Select(Activator.CreateInstance).Cast<TextComponents>().ToArray();

        /// <summary>Null for anything but a label.</summary>
        public static string Shown(MonoBehaviour script) => Packages.Select(package => package.TextOf(script)).FirstOrDefault(text => text != null);

        public static TypedField FieldOn(GameObject owner) => owner.GetComponents<Selectable>()
            .SelectMany(control => Packages.Select(package => package.FieldOf(control))).FirstOrDefault(field => field != null);

        protected abstract string TextOf(MonoBehaviour script);

        protected abstract TypedField FieldOf(Selectable control);
    }

    /// <summary>What InputField and TMP_InputField both have, though no common type declares it.</summary>
    sealed class TypedField
    {
        public bool ReadOnly;
        public bool IsPassword;
        public Func<string> Text;
        public Action Clear, Redraw, Submit;
        public Action<Event> Process;

        public string Shown => IsPassword ? new string('*', Text().Length) : Text();

        /// <summary>Key by key, so that the field's validation and its limit apply.</summary>
        public object Type(string text, bool submit)
        {
            Clear();
            foreach (var character in text)
                Process(new Event { type = EventType.KeyDown, character = character });
            Redraw();
            var typed = new { text = Shown, whole = Text() == text };
            if (submit)
                Submit();
            return typed;
        }
    }

    sealed class LegacyTextComponents : TextComponents
    {
        protected override string TextOf(MonoBehaviour script) => (script as Text)?.text;

        protected override TypedField FieldOf(Selectable control) => control is not InputField field ? null : new TypedField
        {
            ReadOnly = field.readOnly,
            IsPassword = field.inputType == InputField.InputType.Password,
            Text = () => field.text,
            Clear = () => field.text = "",
            Process = field.ProcessEvent,
            Redraw = field.ForceLabelUpdate,
            Submit = () =>
            {
                field.onSubmit?.Invoke(field.text);
                field.DeactivateInputField();
            },
        };
    }
}
