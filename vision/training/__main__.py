import typer

from vision.training.run import train

if __name__ == "__main__":
    typer.run(train)
