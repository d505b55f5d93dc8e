from wugflow.cli import main

main()
