void launch();

int main() { launch(); }
