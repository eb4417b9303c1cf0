// Under -Od branches and small loops stay.
float main(float x : X) : SV_Target {
    for (int i = 0; i < 2; i++) {
        if (x > 0) x -= 1;
    }
    return x;
}
