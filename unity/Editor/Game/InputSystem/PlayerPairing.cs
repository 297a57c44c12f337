using System.Linq;
using UnityEngine.InputSystem;
using UnityEngine.InputSystem.Users;

namespace UnityCli.Editor
{
    /// <summary>Lends our devices to the first PlayerInput, which hears only those that are paired with it.</summary>
    sealed class PlayerPairing
    {
        PlayerInput player;
        string scheme;
        InputDevice[] own;

        public void Pair(InputDevice[] devices)
        {
            var first = PlayerInput.all.FirstOrDefault(candidate => candidate.user.valid && candidate.actions != null);
            if (first == null || devices.All(first.devices.Contains))
                return;
            if (first != player)
            {
                Restore();
                (player, scheme, own) = (first, first.currentControlScheme, first.devices.ToArray());
            }
            if (player.SwitchCurrentControlScheme(devices))
                return;
            foreach (var device in devices)
                InputUser.PerformPairingWithDevice(device, player.user);
        }

        /// <summary>Call it before our devices are removed, or the game would hear that the player's device was lost.</summary>
        public void Restore()
        {
            if (player == null || !player.user.valid)
                return;
            var present = own.Where(device => device.added).ToArray();
            if (scheme != null)
            {
                player.SwitchCurrentControlScheme(scheme, present);
                return;
            }
            player.user.UnpairDevices();
            foreach (var device in present)
                InputUser.PerformPairingWithDevice(device, player.user);
        }
    }
}
