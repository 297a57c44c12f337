using TMPro;
using UnityEngine;
using UnityEngine.UI;

namespace UnityCli.Editor
{
    sealed class TmpTextComponents : TextComponents
    {
        protected override string TextOf(MonoBehaviour script) => (script as TMP_Text)?.text;

        protected override TypedField FieldOf(Selectable control) => control is not TMP_InputField field ? null : new TypedField
        {
            ReadOnly = field.readOnly,
            IsPassword = field.inputType == TMP_InputField.InputType.Password,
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
