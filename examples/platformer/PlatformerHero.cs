using UnityEngine;

/// <summary>Runs with the arrow keys and jumps with the space bar, under either of Unity's input systems.</summary>
public class PlatformerHero : MonoBehaviour
{
    public float speed = 6;
    public float jumpSpeed = 14;

    void Update()
    {
        float run = 0;
        var jumps = false;
#if ENABLE_LEGACY_INPUT_MANAGER
        run = Input.GetAxisRaw("Horizontal");
        jumps = Input.GetKeyDown(KeyCode.Space);
#elif ENABLE_INPUT_SYSTEM
        var keys = UnityEngine.InputSystem.Keyboard.current;
        if (keys != null)
        {
            run = keys.rightArrowKey.ReadValue() - keys.leftArrowKey.ReadValue();
            jumps = keys.spaceKey.wasPressedThisFrame;
        }
#endif
        var stands = Velocity.y > -0.01f && Velocity.y < 0.01f;
        Velocity = new Vector2(run * speed, jumps && stands ? jumpSpeed : Velocity.y);
        GetComponent<Animator>().SetBool("Running", run != 0);
        if (run != 0)
            GetComponent<SpriteRenderer>().flipX = run < 0;
    }

    Vector2 Velocity
    {
#if UNITY_6000_0_OR_NEWER
        get => GetComponent<Rigidbody2D>().linearVelocity;
        set => GetComponent<Rigidbody2D>().linearVelocity = value;
#else
        get => GetComponent<Rigidbody2D>().velocity;
        set => GetComponent<Rigidbody2D>().velocity = value;
#endif
    }
}
